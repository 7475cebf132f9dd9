"""Pages that are pictures: telling them, reading them by OCR, and keeping those that outlast a request."""
