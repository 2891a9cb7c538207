//go:build !linux

package watch

// openForWriting cannot be known here, so only stillness tells that a save has ended.
func openForWriting(string) bool { return false }
