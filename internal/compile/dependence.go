package compile

import (
	"fmt"

	"github.com/ncsrun/ncs/ecs"
)

// findDependences reports whether this attempt assumed too much.
func (c *compiler) findDependences() (news bool) {
	news = c.findSharedFields()
	if c.usesSpawned && !c.reservesAll {
		c.reservesAll, news = true, true
	}
	return c.findAliases() || c.findObservedWrites() || c.findHeapConflicts() || news
}

func (c *compiler) findSharedFields() (news bool) {
	for _, use := range c.fields {
		if use.writtenAt.Line == 0 || use.foreignAt.Line == 0 || c.sharedFields[use.field] {
			continue
		}
		if news = true; use.field.Kind == ecs.Any {
			c.observed[use.writtenAt] = true
			continue
		}
		c.sharedFields[use.field] = true
		reason := fmt.Sprintf("%s of another entity is used here, and the field is written at line %d", use.field, use.writtenAt.Line)
		if use.foreignAt == use.writtenAt {
			reason = fmt.Sprintf("%s of another entity is used on a line that writes the field", use.field)
		}
		c.becauseOf(use.foreignAt, reason, "write the result to another field or emit an event, and apply it in a later system")
	}
	return news
}

// findAliases looks for a conflict that a check in each lane might rule out (apart.go).
func (c *compiler) findAliases() (news bool) {
	if c.checksApart {
		return false
	}
	c.conflicts(func(write, other *access) bool {
		c.checksApart = (write.table == nil) != (other.table == nil)
		return !c.checksApart
	})
	return c.checksApart
}

func (c *compiler) findObservedWrites() (news bool) {
	c.conflicts(func(write, _ *access) bool {
		if write.unobserved.Line != 0 {
			c.observed[write.unobserved], news = true, true
		}
		return true
	})
	return news
}

func (c *compiler) findHeapConflicts() (news bool) {
	news = !c.conflicts(func(write, other *access) bool {
		if other.uniform != nil {
			other.uniform.volatile = true
		}
		if !c.serialHeap {
			c.becauseOf(other.at, fmt.Sprintf("%s is used here, and may be assigned at line %d", other.name(), write.at.Line),
				"keep one entity's data in a field, and scratch values in locals; only add to a total (x = x + amount), and read it after the pass")
		}
		return true
	})
	c.serialHeap = c.serialHeap || news
	return news
}
