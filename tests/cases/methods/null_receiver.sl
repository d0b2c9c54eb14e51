function main() { next = null; next:visit(); }
