"""This is the candidate's side: the quiz, the mock exam, and what is remembered between them."""
