format: 1
vendor: "Frozen <b>sample</b> & \"sons\"\e[2J größe"
product: torch, through its mapping
dtypes: [int64]
opsets: [12, 13]
