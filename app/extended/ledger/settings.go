package ledger

import (
	"context"

	"inventory-mcp/app/extended/domain"
)

// These two methods build no calendar, so they work on a ledger whose time zone cannot be loaded.

// GetSettings returns the stored settings.
func (s *Service) GetSettings(ctx context.Context) (settings domain.Settings, err error) {
	err = s.store.ReadJournal(ctx, func(journal Journal) error {
		settings, err = journal.GetSettings()
		return err
	})
	return settings, err
}

// UpdateSettings stores the settings as update leaves them, unless it returns an error.
func (s *Service) UpdateSettings(ctx context.Context, update func(*domain.Settings) error) (settings domain.Settings, err error) {
	err = s.store.Write(ctx, func(writer Writer) error {
		if settings, err = writer.GetSettings(); err != nil {
			return err
		}
		if err := update(&settings); err != nil {
			return err
		}
		return writer.SaveSettings(settings)
	})
	return settings, err
}
