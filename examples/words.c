/* Counts the distinct words of its input. It is slow on purpose: docs/tour.md finds out why. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BUCKETS 65536

struct entry {
	struct entry *next;
	char word[32];
};

static struct entry *table[BUCKETS];

static unsigned int hash(const char *word)
{
	unsigned int sum = 0;

	for (; *word; word++)
		sum = sum + *word;
	return sum % BUCKETS;
}

/* Returns whether the word is new. */
int remember(const char *word)
{
	struct entry **bucket = &table[hash(word)];
	struct entry *entry;

	for (entry = *bucket; entry; entry = entry->next)
		if (!strcmp(entry->word, word))
			return 0;
	entry = malloc(sizeof(*entry));
	if (!entry)
		abort();
	strcpy(entry->word, word);
	entry->next = *bucket;
	*bucket = entry;
	return 1;
}

int main(void)
{
	char word[sizeof(table[0]->word)];
	int distinct = 0;

	while (scanf("%31s", word) == 1)
		distinct += remember(word);
	printf("%d distinct words\n", distinct);
	return 0;
}
