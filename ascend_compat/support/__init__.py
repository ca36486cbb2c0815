"""What is known of a pair, and the one verdict on a launch: may it go on?"""
