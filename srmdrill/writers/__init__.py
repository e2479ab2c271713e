"""Writers turn a document into one format. They format, and decide nothing."""
