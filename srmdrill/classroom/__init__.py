"""The instructor's side: sheets go out, answers come back, and the class is marked."""
