-- Comes before each of the room's scripts.
--
-- line       every place ever given, in order. Nothing leaves it, so from the start on no rank changes.
-- head       cursor (the rank of the first place that has not had its turn), and what the last turn left
-- places     each place's state: W<second last seen>, A (away at its turn), P<pass's end>, O (ordered), L (lapsed or left)
-- back       those who were away and have returned, by rank. They go first.
-- passes     the places that hold a pass, by its end
-- accounts   each account's latest place
-- counts     how many accounts have joined from each address, and how often each account has joined again
local line, head, places, back, passes, accounts, counts = unpack(KEYS)

local time = redis.call('TIME')
local second, now = tonumber(time[1]), time[1] * 1000 + math.floor(time[2] / 1000)

local function number(field)
  return tonumber(redis.call('HGET', head, field)) or 0
end

local function waiting()
  return redis.call('ZCARD', line) - number('cursor') + redis.call('ZCARD', back)
end

local function isLive(place)
  return string.find(redis.call('HGET', places, place) or '', '^[WAP]')
end
