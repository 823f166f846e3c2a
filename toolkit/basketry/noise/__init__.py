"""Lost lines: simulating them, forecasting their effect, and correcting for them."""
