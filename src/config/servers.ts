// The servers that tests often need.

/** `sign` is of the name of its image, its action or its program. */
export const KNOWN_SERVERS: { name: string; port: number; sign: RegExp }[] = [
  { name: 'SQL Server', port: 1433, sign: /mssql|sqlserver/i },
  { name: 'MySQL', port: 3306, sign: /mysql|mariadb/i },
  { name: 'PostgreSQL', port: 5432, sign: /postg(?:res|is)/i },
  { name: 'RabbitMQ', port: 5672, sign: /rabbitmq/i },
  { name: 'CouchDB', port: 5984, sign: /couchdb/i },
  { name: 'Redis', port: 6379, sign: /redis(?!t)|valkey/i },
  { name: 'Kafka', port: 9092, sign: /kafka/i },
  { name: 'Elasticsearch', port: 9200, sign: /(?:elastic|open)search/i },
  { name: 'memcached', port: 11211, sign: /memcache/i },
  { name: 'MongoDB', port: 27017, sign: /mongo/i },
];

/** What CI starts before it runs a check. */
export interface Servers {
  ports: number[];
  /** A sentence, without its full stop. */
  advice: string;
}

const PORT = /(?<=["'\s])\d{2,5}(?=:\d{2,5}\b)|(?<=(?:localhost|127\.0\.0\.1):)\d{2,5}\b/g;

/** The ports that a text publishes, or names on this machine. */
export const portsIn = (text: string): number[] => (text.match(PORT) ?? []).map(Number).filter((it) => it < 2 ** 16);
