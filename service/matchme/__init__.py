"""Match Me!, the co-operative card game, with AI teammates."""
