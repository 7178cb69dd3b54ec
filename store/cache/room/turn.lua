local turn = cjson.decode(ARGV[1])
local maxSteps, paceMemory, outage = 2000, 30, 20000

-- Another turn has since counted passes as spent, so this one's stock may count their units twice.
if number('serial') ~= turn.since then
  return 0
end

local function finish(place, state)
  redis.call('ZREM', passes, place)
  if redis.call('HEXISTS', places, place) == 1 then
    redis.call('HSET', places, place, state)
  end
end
for i = 3, #ARGV do
  finish(ARGV[i], 'O')
end
for _, place in ipairs(redis.call('ZRANGEBYSCORE', passes, '-inf', turn.lapsedBy, 'LIMIT', 0, maxSteps)) do
  finish(place, 'L')
end

local cursor, queued = number('cursor'), waiting() > 0
local function nextPlace()
  local place = redis.call('ZPOPMIN', back)[1]
  if not place then
    place = redis.call('ZRANGE', line, cursor, cursor)[1]
    cursor = cursor + (place and 1 or 0)
  end
  return place
end

-- Nobody could be seen during an outage, so everyone's absence counts from its end.
if number('turnedAt') > 0 and now - number('turnedAt') > outage then
  redis.call('HSET', head, 'resumedAt', second)
end
local resumedAt = number('resumedAt')

-- credit is the passes that the pace has earned. It saves up little more than one turn's.
local elapsed = math.max(0, math.min(now - number('turnedAt'), 1000)) / 1000
local credit = math.min(number('credit') + turn.pace * elapsed, math.max(turn.pace / 3, 1))
local free, steps = turn.maxPasses - redis.call('ZCARD', passes), 0
while free >= 1 and credit >= 1 and steps < maxSteps do
  local place = nextPlace()
  if not place then
    break
  end
  steps = steps + 1
  local seen = tonumber(string.match(redis.call('HGET', places, place) or '', '^W(%d+)'))
  if seen and second - math.max(seen, resumedAt) > turn.awayAfter then
    redis.call('HSET', places, place, 'A')
  elseif seen then
    redis.call('HSET', places, place, 'P' .. turn.passEnd)
    redis.call('ZADD', passes, turn.passEnd, place)
    free, credit = free - 1, credit - 1
  end
end

-- The line's recent pace is moved / moving: places and seconds, in sums that forget the past.
local moved, moving = number('moved'), number('moving')
if queued and turn.maxPasses >= 0 then
  local kept = math.exp(-elapsed / paceMemory)
  moved, moving = moved * kept + steps, moving * kept + elapsed
end
redis.call('HSET', head, 'serial', turn.serial, 'cursor', cursor, 'credit', credit, 'turnedAt', now,
  'moved', moved, 'moving', moving, 'tally', ARGV[2])
return 1
