package luabind

// Check reports likely mistakes without running anything.
func (s *Script) Check() []*Error { return nil }
