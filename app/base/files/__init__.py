"""Files that people upload and download, and the tables in them."""
