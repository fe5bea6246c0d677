"""The application: one package per feature, with the same file names in each."""
