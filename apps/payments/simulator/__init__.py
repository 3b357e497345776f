"""A stand-in for WeChat that speaks its wire formats, for the tests and for trying the shop.

It shares no code with the gateways or with the libraries behind them, so that each checks the other.
"""
