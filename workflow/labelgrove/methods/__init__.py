"""The methods: each is a plan and a way to combine."""
