"""`fit`: a teammate made from a community's picks."""
