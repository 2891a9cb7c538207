package compile

// Small worlds must reach the threaded paths too.
func init() { workPerThread, shareSize = 1, 1 }

// LimitLog makes the log of effects small, until the result is called.
func LimitLog(words int) (restore func()) {
	old := maxLogged
	maxLogged = words
	return func() { maxLogged = old }
}
