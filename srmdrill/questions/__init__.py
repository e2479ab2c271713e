"""A family of questions: its values, its working and slips, and the variants that it poses."""
