"""Cases: which ones a spec gives, and the program and inputs of each."""
