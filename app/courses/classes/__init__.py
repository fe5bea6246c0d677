"""Classes, and who may see what because of them."""
