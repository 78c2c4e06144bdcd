"""The default method: what a careful person would have put together by hand."""
