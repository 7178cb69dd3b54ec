package drop

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"

	"souk/internal/ids"
)

// checkLine compares the line's order in Redis with what its buyers saw, and returns how many had their turn.
func (s *sale) checkLine(ctx context.Context) (admitted int, err error) {
	line, err := s.readLine(ctx)
	if err != nil {
		return 0, err
	}
	if err := checkArrivals(line, s.startsAt); err != nil {
		return 0, err
	}
	return checkAdmissions(line)
}

// readLine fails unless the line holds just the places that buyers were given.
func (s *sale) readLine(ctx context.Context) ([]*buyer, error) {
	options, err := redis.ParseURL(s.services.RedisURL)
	if err != nil {
		return nil, err
	}
	client := redis.NewClient(options)
	defer client.Close()
	places, err := client.ZRange(ctx, fmt.Sprintf("souk:room:{%d}:line", ids.Drop.Parse(s.dropID)), 0, -1).Result()
	if err != nil {
		return nil, err
	}

	holders := map[string]*buyer{}
	for _, b := range s.buyers {
		if b.place != "" {
			holders[b.place] = b
		}
	}
	if len(places) != len(holders) {
		return nil, fmt.Errorf("the line has %d places, but buyers hold %d", len(places), len(holders))
	}
	line := make([]*buyer, len(places))
	for rank, place := range places {
		if line[rank] = holders[place]; line[rank] == nil {
			return nil, errors.New("the line has a place that no buyer holds")
		}
	}
	return line, nil
}

// checkArrivals allows any order among the early. One who asked after the start stands behind all who had a place by then.
func checkArrivals(line []*buyer, start time.Time) error {
	var lastAsked time.Time
	for rank, b := range line {
		if b.joinedAt.Before(lastAsked) {
			return fmt.Errorf("rank %d is behind someone who came %s later", rank, lastAsked.Sub(b.joinedAt))
		}
		if b.askedAt.After(start) && b.askedAt.After(lastAsked) {
			lastAsked = b.askedAt
		}
	}
	return nil
}

// checkAdmissions relies on every buyer watching until their turn or the end, and on all passes lasting equally long.
func checkAdmissions(line []*buyer) (admitted int, err error) {
	var lastPassEnd time.Time
	for rank, b := range line {
		if !b.toldAt.IsZero() {
			continue
		}
		if rank != admitted {
			return 0, fmt.Errorf("rank %d was passed over for rank %d", admitted, rank)
		}
		admitted++
		if b.passEnd.IsZero() {
			continue
		}
		if b.passEnd.Before(lastPassEnd) {
			return 0, fmt.Errorf("rank %d was admitted %s before someone ahead of it", rank, lastPassEnd.Sub(b.passEnd))
		}
		lastPassEnd = b.passEnd
	}
	return admitted, nil
}
