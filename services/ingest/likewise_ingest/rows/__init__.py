"""Files that hold many documents, one a row: CSV, TSV, JSON Lines and Excel workbooks."""
