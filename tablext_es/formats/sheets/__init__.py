"""Reading workbooks: each cell as a person sees it, whichever program saved it."""
