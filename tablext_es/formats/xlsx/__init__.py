"""Excel's own format as XML, so that a result changes one sheet of the user's workbook and nothing else."""
