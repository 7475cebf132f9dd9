"""PDF files, which hold only placed characters, to paragraphs."""
