package wire

// The first bytes of the two kinds of file.
const (
	SnapshotSignature  = "\x89ncssnap\r\n\x1a\n"
	RecordingSignature = "\x89ncsplay\r\n\x1a\n"
)
