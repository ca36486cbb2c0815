"""A small model that selects the same code as a user's, made from its config and tokenizer alone."""
