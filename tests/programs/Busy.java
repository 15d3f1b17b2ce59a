// usage: java Busy ROUNDS
public class Busy {
	static int sum;

	static void inner() {
		for (int i = 0; i < 10000; i++)
			sum = sum * 31 + i;
	}

	static void outer() {
		for (int i = 0; i < 100; i++)
			inner();
	}

	public static void main(String[] words) {
		for (int left = Integer.parseInt(words[0]); left > 0; left--)
			outer();
	}
}
