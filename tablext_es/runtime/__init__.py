"""What every layer uses: errors, progress, worker processes and the user's folders."""
