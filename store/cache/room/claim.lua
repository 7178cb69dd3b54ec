-- Returns the serial of the last pass known to be spent, or -1 if it is too soon for another turn.
local busy = ARGV[3] == '1' and waiting() + redis.call('ZCARD', passes) > 0
if math.abs(now - number('claimedAt')) < tonumber(busy and ARGV[1] or ARGV[2]) then
  return -1
end
redis.call('HSET', head, 'claimedAt', now)
for _, key in ipairs(KEYS) do
  redis.call('PEXPIRE', key, ARGV[4])
end
return number('serial')
