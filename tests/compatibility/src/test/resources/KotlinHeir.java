public class KotlinHeir extends Empty {
  public static void main(String[] args) {
    System.out.println(KotlinHeirIds.assign(new KotlinHeir()));
  }
}
