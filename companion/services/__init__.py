"""Application services between the interfaces (cli, web) and the lower layers. No Flask."""
