package compile

// Small worlds must reach the threaded paths too.
func init() { workPerThread, shareSize = 1, 1 }
