
BxJ€cGÏEôGJE²F¡FEIFe<ºE<AëA&EF|HSE)EáD@G›FhA\HqHÂ>bDAE.<*H?é=0E›G`H¨B¥GçAâF1<vFdAóByHHH H„EéE(E®FRGÒBEð@‘=(C(DÈFÉA<ÑFÖ>Ì=fD%E*F,E‚@ÁEf@FHG<ARHN?*H]F¼C°ATDE/H8?ŽEAòDlG”AxA @ô@ÚAùGHÈF¸@GBuH¾?FDCFHD_G >f=SHöFVE«FDÂF5HÐ=PG,GÖFÐG-=G
H
BGÆFbH FŽDŽD