local account, place, address, lot = ARGV[1], ARGV[2], ARGV[3], ARGV[4]
local perAddress, capacity = tonumber(ARGV[5]), tonumber(ARGV[6])

local last = redis.call('HGET', accounts, account)
if last and string.find(redis.call('HGET', places, last) or '', '^[WAP]') then
  return last
end
local length = redis.call('ZCARD', line)
if length >= capacity then
  return 'full'
end
if not last then
  if (tonumber(redis.call('HGET', addresses, address)) or 0) >= perAddress then
    return 'crowded'
  end
  redis.call('HINCRBY', addresses, address, 1)
end

-- A server whose clock is behind must not shuffle anyone in among those who have had their turn.
if lot == '' or number('cursor') > 0 then
  lot = 1 + length
end
redis.call('ZADD', line, lot, place)
redis.call('HSET', places, place, 'W' .. second)
redis.call('HSET', accounts, account, place)
return place
