"""The checks that a profile can name. The file `order.py` holds the class `Order`, and so on."""
