"""Speech recognisers, found through the entry point group `storymotion.recognizers`."""
