package number

// Tables has this package's tables as plain columns, for the vector tier. That
// repeats exp, log, pow, sin, cos and atan2 in lanes (internal/compiler/helper),
// so a change to one of them here must be made there too.
var Tables = func() (t struct{ PowerHigh, PowerLow, Inverse, LogHigh, LogLow, AngleHigh, AngleLow []float64 }) {
	for _, power := range powersOfTwo {
		t.PowerHigh, t.PowerLow = append(t.PowerHigh, power.high), append(t.PowerLow, power.low)
	}
	for _, entry := range logarithms {
		t.Inverse, t.LogHigh, t.LogLow = append(t.Inverse, entry.inverse), append(t.LogHigh, entry.log.high), append(t.LogLow, entry.log.low)
	}
	for _, angle := range angles {
		t.AngleHigh, t.AngleLow = append(t.AngleHigh, angle.high), append(t.AngleLow, angle.low)
	}
	return t
}()
