UCLASS()
class AChest : public AActor
{
	GENERATED_BODY()
	AChest() { NetDormancy = DORM_DormantAll; ASC = CreateDefaultSubobject<UAbilitySystemComponent>(TEXT("ASC")); }
	UPROPERTY() UAbilitySystemComponent* ASC;
};
UCLASS()
class UHeroASC : public UAbilitySystemComponent { GENERATED_BODY() };
UCLASS()
class AHero : public ACharacter
{
	GENERATED_BODY()
	AHero() { ASC = CreateDefaultSubobject<UHeroASC>(TEXT("ASC")); }
	UPROPERTY() UAbilitySystemComponent* ASC;
	// Correct: the hero never sleeps.
	UFUNCTION(BlueprintCallable) void Up(FGameplayAbilitySpecHandle H) { auto* S = ASC->FindAbilitySpecFromHandle(H); S->Level++; ASC->MarkAbilitySpecDirty(*S); }
};
UCLASS()
class UUpgrade : public UGameplayAbility
{
	GENERATED_BODY()
	UFUNCTION(BlueprintCallable) void Up() { auto* S = GetCurrentAbilitySpec(); S->Level++; GetAbilitySystemComponentFromActorInfo()->MarkAbilitySpecDirty(*S); }
};
