"""/roundtable: Scholar, Engineer and Muse answer, cross-examine each other, and the Captain concludes."""
