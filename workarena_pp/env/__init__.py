"""The BrowserGym task and environment, and the browser behind them."""
