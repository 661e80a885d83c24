"""One module for each way of storing rows. Each reads them as text and can write them back as they came."""
