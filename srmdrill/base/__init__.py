"""Every layer uses these errors, safe files and names."""
