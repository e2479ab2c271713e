"""A class set has sheets, their codes and their key."""
