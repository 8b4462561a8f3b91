"""One picture in, one reading with its confidence out."""
