"""Control of the joints' motors: laws, paths, linearising and planning."""
