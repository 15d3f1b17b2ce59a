// Keeps a C++ compiler busy for a few seconds.
#include <algorithm>
#include <future>
#include <iostream>
#include <map>
#include <regex>

int main(int argc, char **argv)
{
	std::map<std::string, std::vector<std::smatch>> found;
	std::vector<std::string> words(argv, argv + argc);

	std::stable_sort(words.begin(), words.end());
	for (const auto &word : words) {
		std::smatch match;

		if (std::async([&] {
			    return std::regex_search(word, match, std::regex(argv[0]));
		    }).get())
			found[word].push_back(match);
	}
	std::cout << found.size() << '\n';
}
